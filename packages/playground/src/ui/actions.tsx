// Edits to the selected instruction. Each is written as a script, which is then run and shown.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Controller } from "../page/controller.js";
import type { Handles } from "../protocol.js";
import { Menu } from "./menu.js";

interface ActionsProps {
  readonly name: string;
  readonly handles: Handles;
  readonly controller: Controller;
}

const ALL_USES = -1;
const MAX_SUGGESTIONS = 200;

export function Actions({ name, handles, controller }: ActionsProps): JSX.Element {
  const { code, flags, operandTypes, values, blocks } = handles;
  const [chosen, setChosen] = useState(operandTypes.length > 0 ? 0 : ALL_USES);
  const [text, setText] = useState("");
  const slot = chosen < operandTypes.length ? chosen : ALL_USES;
  const type = slot === ALL_USES ? handles.type : operandTypes[slot];
  const act = (label: string, call: string, preamble = ""): void =>
    controller.act(label, `${preamble}const inst = ${code};\ninst.${call};`);

  const replace = (event: Event): void => {
    event.preventDefault();
    const word = text.trim();
    // A name may be typed without its `%`, but a bare number is a constant.
    const wanted = /^[%\d]/.test(word) ? word : `%${word}`;
    const local = [...values, ...blocks].find(({ ref }) => ref === wanted);
    if (local === undefined && word.startsWith("%")) {
      controller.store.set({
        log: [{ tone: "bad", text: `This function has no value ${word} of type ${type}.` }],
      });
      return;
    }
    const value =
      local?.code ?? `parseConstant(${JSON.stringify(word.startsWith(`${type} `) ? word : `${type} ${word}`)}, module)`;
    const preamble = local === undefined ? 'import { parseConstant } from "sandbox-ir";\n' : "";
    if (slot === ALL_USES) act(`replace all uses of ${name} with ${word}`, `replaceAllUsesWith(${value})`, preamble);
    else act(`set operand ${slot} of ${name} to ${word}`, `setOperand(${slot}, ${value})`, preamble);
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
                onChange={() => act(`${on ? "clear" : "set"} ${flag} on ${name}`, `setFlag("${flag}", ${!on})`)}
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
          onClick={() => act(`move ${name} up`, "moveBefore(inst.prev)")}
        >
          Move up
        </button>
        <button
          type="button"
          disabled={!handles.hasNext}
          onClick={() => act(`move ${name} down`, "moveAfter(inst.next)")}
        >
          Move down
        </button>
        {blocks.length > 1 && (
          <Menu
            label="Move to…"
            options={blocks.map(({ ref }) => ref)}
            onPick={(index) =>
              act(`move ${name} to ${blocks[index].ref}`, `moveBefore(${blocks[index].code}.terminator)`)
            }
          />
        )}
        <button type="button" onClick={() => act(`erase ${name}`, "eraseFromParent()")}>
          Erase
        </button>
      </dd>
    </>
  );
}
