// Searches the API reference, which is generated from the package's declarations.

const pages = import.meta.glob<string>("../../../../docs/api/{index,passes,check,trace,tracker}.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Topic {
  /** An export, or a member as in `Value.users`. */
  readonly name: string;
  /** Where it is imported from. */
  readonly from: string;
  readonly text: string;
}

/** A member's comment, if it has one, and its line. */
const MEMBER = /^(?: {2}\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)? {2}(?:(?:static|readonly|abstract|get) )*(\w+)[?<(:].*$/gm;

function topicsOf(page: string): Topic[] {
  const [head, ...sections] = page.split(/^## /m);
  const from = /^# (.*)/.exec(head)?.[1] ?? "";
  return sections.flatMap((section) => {
    const name = section.slice(0, section.indexOf("\n"));
    const code = Array.from(section.matchAll(/^```ts\n(.*?)^```/gms), ([, block]) => block).join("\n");
    const inherited = /^Inherits members from .*/m.exec(section)?.[0].replace(/\[(\w+)\]\(.*?\)/g, "$1");
    const members = Array.from(code.matchAll(MEMBER), ([text, member]) => ({
      name: `${name}.${member}`,
      from,
      text: text.replace(/^ {2}/gm, ""),
    }));
    return [{ name, from, text: inherited === undefined ? code.trimEnd() : `${code}// ${inherited}` }, ...members];
  });
}

let topics: Topic[] | undefined;

/** Exact names come first, then names that start with the query or hold it, then texts that hold all its words. */
export function searchReference(query: string): Topic[] {
  topics ??= Object.values(pages).flatMap(topicsOf);
  const words = query.toLowerCase().replace(/\(.*/, "").match(/\S+/g) ?? [];
  const whole = words.join("");
  // In `inst.moveBefore` or `b.add`, what is before the dot is the user's own name.
  const last = whole.slice(whole.lastIndexOf(".") + 1);
  const rankOf = ({ name, text }: Topic): number => {
    const full = name.toLowerCase();
    const own = full.slice(full.indexOf(".") + 1);
    const isMember = own !== full;
    const tests = [
      full === whole,
      own === last,
      own.startsWith(last),
      own.includes(last),
      (isMember || !text.includes("{\n")) && words.every((word) => text.toLowerCase().includes(word)),
    ];
    return tests.indexOf(true);
  };
  if (last === "") return [];
  const found = topics.map((topic) => ({ topic, rank: rankOf(topic) })).filter(({ rank }) => rank >= 0);
  return found.sort((a, b) => a.rank - b.rank).map(({ topic }) => topic);
}
