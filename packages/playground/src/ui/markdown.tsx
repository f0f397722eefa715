// A lesson may come from a link, so its Markdown becomes elements and text, never HTML.

import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChild } from "preact";

const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z]\w*);/gi;

/** The parser is given only the entity, which can hold no markup. */
const decoded = (text: string): string =>
  text.replace(ENTITY, (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent ?? "");

/** The page loads nothing from outside, so an image is a link too. */
function link(href: string, children: ComponentChild): ComponentChild {
  if (!/^(https?|mailto):/i.test(href)) return children;
  return (
    <a href={decoded(href)} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function cells(row: readonly Tokens.TableCell[]): ComponentChild {
  const cell = ({ header, align, tokens }: Tokens.TableCell): ComponentChild => {
    const Cell = header ? "th" : "td";
    return <Cell style={{ textAlign: align ?? "left" }}>{markdown(tokens)}</Cell>;
  };
  return <tr>{row.map(cell)}</tr>;
}

function elementOf(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "paragraph":
      return <p>{markdown(token.tokens)}</p>;
    case "heading": {
      const Heading = token.depth <= 2 ? "h3" : "h4";
      return <Heading>{markdown(token.tokens)}</Heading>;
    }
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{markdown(token.items)}</ol>
      ) : (
        <ul>{markdown(token.items)}</ul>
      );
    case "list_item":
      return <li>{markdown(token.tokens)}</li>;
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled />;
    case "table":
      return (
        <table>
          <thead>{cells(token.header)}</thead>
          <tbody>{token.rows.map(cells)}</tbody>
        </table>
      );
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{markdown(token.tokens)}</token.type>;
    case "hr":
    case "br":
      return <token.type />;
    case "link":
      return link(token.href, markdown(token.tokens));
    case "image":
      return link(token.href, decoded(token.text) || token.href);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "html":
      return token.block ? <p>{token.raw}</p> : token.raw;
    case "escape":
      return token.text;
    case "text":
      return token.tokens === undefined ? decoded(token.raw) : markdown(token.tokens);
    default:
      return null;
  }
}

export const markdown = (tokens: readonly Token[]): ComponentChild[] => (tokens as MarkedToken[]).map(elementOf);
