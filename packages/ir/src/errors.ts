/** Spells control characters as the IR does, such as `\1B`, so that a user's text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (control) => `\\${control.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
}

/** Thrown when the API is misused. The call has changed nothing. */
export class IRError extends Error {
  override readonly name = "IRError";

  constructor(message = "", options?: ErrorOptions) {
    super(printable(message), options);
  }
}
