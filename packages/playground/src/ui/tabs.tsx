import type { JSX } from "preact";
import { rove } from "./keys.js";

interface TabsProps<Name extends string> {
  readonly names: Partial<Record<Name, string>>;
  readonly current: Name;
  onPick(name: Name): void;
}

export function Tabs<Name extends string>({ names, current, onPick }: TabsProps<Name>): JSX.Element {
  return (
    <div class="tabs" role="tablist" onKeyDown={(event) => rove(event, ["ArrowLeft", "ArrowRight"])?.click()}>
      {(Object.keys(names) as Name[]).map((name) => (
        <button type="button" role="tab" key={name} aria-selected={name === current} onClick={() => onPick(name)}>
          {names[name]}
        </button>
      ))}
    </div>
  );
}
