/** Thrown when the API is misused. The call has changed nothing. */
export class IRError extends Error {
  override readonly name = "IRError";
}
