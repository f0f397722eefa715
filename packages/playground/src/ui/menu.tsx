import type { ComponentChild, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { rove } from "./keys.js";

export interface Option {
  readonly label: string;
  /** Shown at the end of its line. */
  readonly mark?: ComponentChild;
  readonly isDisabled?: boolean;
  pick(): void;
}

interface MenuProps {
  readonly label: string;
  readonly mark?: ComponentChild;
  readonly options: readonly Option[];
}

/** A button that opens a list of choices. A `select` would act on each arrow key. */
export function Menu({ label, mark, options }: MenuProps): JSX.Element {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const open = (event: Event): void => {
    const [opener, menu] = [button.current as HTMLElement, list.current as HTMLElement];
    if (menu.matches(":popover-open")) return;
    event.preventDefault();
    const { left, right, top, bottom } = opener.getBoundingClientRect();
    const [isLow, isRight] = [top > innerHeight / 2, left > innerWidth / 2];
    const edges = [
      !isLow && bottom + 4,
      isRight && innerWidth - right,
      isLow && innerHeight - top + 4,
      !isRight && left,
    ];
    menu.style.inset = edges.map((edge) => (edge === false ? "auto" : `${edge}px`)).join(" ");
    opener.focus();
    menu.showPopover();
    menu.querySelector<HTMLElement>("button:enabled")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Tab") list.current?.hidePopover();
    else rove(event, ["ArrowUp", "ArrowDown"]);
  };
  return (
    <>
      <button
        type="button"
        class="menu-button"
        aria-label={label}
        aria-haspopup="menu"
        popovertarget={id}
        ref={button}
        onClick={open}
        onKeyDown={(event) => event.key === "ArrowDown" && open(event)}
      >
        {label}
        {mark}
      </button>
      <div class="menu" id={id} popover="auto" role="menu" aria-label={label} ref={list} onKeyDown={onKeyDown}>
        {options.map(({ label, mark, isDisabled, pick }, index) => (
          <button
            type="button"
            role="menuitem"
            key={index}
            disabled={isDisabled}
            onClick={() => {
              list.current?.hidePopover();
              pick();
            }}
          >
            <span class="grow">{label}</span>
            {mark}
          </button>
        ))}
      </div>
    </>
  );
}
