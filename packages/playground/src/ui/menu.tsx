import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";

interface MenuProps {
  readonly label: string;
  readonly options: readonly string[];
  onPick(index: number): void;
}

/** A button that opens a list of choices. A `select` would act on each arrow key. */
export function Menu({ label, options, onPick }: MenuProps): JSX.Element {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const place = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { left, top, bottom } = currentTarget.getBoundingClientRect();
    const vertical = top > innerHeight / 2 ? `auto auto ${innerHeight - top + 4}px` : `${bottom + 4}px auto auto`;
    (list.current as HTMLElement).style.inset = `${vertical} ${left}px`;
  };
  const pick = (index: number): void => {
    list.current?.hidePopover();
    onPick(index);
  };
  return (
    <>
      <button type="button" class="menu-button" popovertarget={id} onClick={place}>
        {label}
      </button>
      <div class="menu" id={id} popover="auto" ref={list}>
        {options.map((option, index) => (
          <button type="button" key={index} onClick={() => pick(index)}>
            {option}
          </button>
        ))}
      </div>
    </>
  );
}
