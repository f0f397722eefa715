// Edits to the selected instruction. Each is written as a script, which is then run and shown.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { typedConstant } from "../constants.js";
import type { Controller } from "../page/controller.js";
import { type Handles, type Local, messageOf } from "../protocol.js";
import { Menu } from "./menu.js";

interface ActionsProps {
  readonly id: number;
  readonly name: string;
  readonly handles: Handles;
  readonly controller: Controller;
}

const ALL_USES = -1;
const MAX_SUGGESTIONS = 200;

/** How a script names a value now, which may have moved or gone since it was picked. */
function codeOf({ id, ref }: Local, { values, blocks }: Handles): string {
  const found = [...values, ...blocks].find((local) => local.id === id);
  if (found === undefined) throw new Error(`${ref} has been erased.`);
  return found.code;
}

export function Actions({ id, name, handles, controller }: ActionsProps): JSX.Element {
  const { flags, operandTypes, values, blocks } = handles;
  const [chosen, setChosen] = useState(operandTypes.length > 0 ? 0 : ALL_USES);
  const [text, setText] = useState("");
  const slot = chosen < operandTypes.length ? chosen : ALL_USES;
  const type = slot === ALL_USES ? handles.type : operandTypes[slot];
  const act = (label: string, call: (now: Handles) => string, preamble = ""): void =>
    controller.act(id, label, (now) => `${preamble}const inst = ${now.code};\ninst.${call(now)};`);
  const refuse = (text: string): void => controller.store.set({ log: [{ tone: "bad", text }], verdict: null });

  const replace = (event: Event): void => {
    event.preventDefault();
    const word = text.trim();
    // A name may be typed without its `%`, but a bare number is a constant.
    const wanted = /^[%\d]/.test(word) ? word : `%${word}`;
    const local = [...values, ...blocks].find(({ ref }) => ref === wanted);
    if (local === undefined && word.startsWith("%")) {
      refuse(`This function has no value ${word} of type ${type}.`);
      return;
    }
    let constant = "";
    try {
      if (local === undefined) constant = `parseConstant(${JSON.stringify(typedConstant(word, type))}, module)`;
    } catch (error) {
      refuse(`${messageOf(error)}.`);
      return;
    }
    const value = (now: Handles): string => (local === undefined ? constant : codeOf(local, now));
    const preamble = local === undefined ? 'import { parseConstant } from "sandbox-ir";\n' : "";
    if (slot === ALL_USES)
      act(`replace all uses of ${name} with ${word}`, (now) => `replaceAllUsesWith(${value(now)})`, preamble);
    else act(`set operand ${slot} of ${name} to ${word}`, (now) => `setOperand(${slot}, ${value(now)})`, preamble);
    setText("");
  };

  return (
    <>
      <dt>Replace</dt>
      <dd>
        <form onSubmit={replace}>
          <select
            aria-label="What to replace"
            value={slot}
            onChange={({ currentTarget }) => setChosen(Number(currentTarget.value))}
          >
            {operandTypes.map((_, index) => (
              <option key={index} value={index}>
                operand {index}
              </option>
            ))}
            {handles.type !== "void" && <option value={ALL_USES}>all uses</option>}
          </select>
          <input
            aria-label="Replacement"
            list="replacements"
            required
            placeholder="%x or 8"
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
          <datalist id="replacements">
            {values
              .filter((value) => value.type === type)
              .slice(0, MAX_SUGGESTIONS)
              .map(({ ref }) => (
                <option key={ref} value={ref} />
              ))}
          </datalist>
          <button type="submit">Replace</button>
        </form>
      </dd>
      {flags.length > 0 && <dt>Flags</dt>}
      {flags.length > 0 && (
        <dd>
          {flags.map(({ name: flag, on }) => (
            <label key={flag}>
              <input
                type="checkbox"
                checked={on}
                onChange={() => act(`${on ? "clear" : "set"} ${flag} on ${name}`, () => `setFlag("${flag}", ${!on})`)}
              />
              {flag}
            </label>
          ))}
        </dd>
      )}
      <dt>Place</dt>
      <dd>
        <button
          type="button"
          disabled={!handles.hasPrev}
          onClick={() => act(`move ${name} up`, () => "moveBefore(inst.prev)")}
        >
          Move up
        </button>
        <button
          type="button"
          disabled={!handles.hasNext}
          onClick={() => act(`move ${name} down`, () => "moveAfter(inst.next)")}
        >
          Move down
        </button>
        {blocks.length > 1 && (
          <Menu
            label="Move to…"
            options={blocks.map((block) => ({
              label: block.ref,
              pick: () => act(`move ${name} to ${block.ref}`, (now) => `moveBefore(${codeOf(block, now)}.terminator)`),
            }))}
          />
        )}
        <button type="button" onClick={() => act(`erase ${name}`, () => "eraseFromParent()")}>
          Erase
        </button>
      </dd>
    </>
  );
}
