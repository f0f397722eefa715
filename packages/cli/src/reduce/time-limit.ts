const LEAST_MILLISECONDS = 10_000;
const SLACK = 10;

/** How long one test may take. Reducing often makes a loop endless, so there is a limit even if the user gives none. */
export class TimeLimit {
  /** The first test has none by default, since nothing says how long it should take. */
  milliseconds: number | undefined;
  /** How many tests ran out of time. */
  overruns = 0;

  constructor(private readonly seconds: number | undefined) {
    this.milliseconds = seconds === undefined ? undefined : Math.ceil(1000 * seconds);
  }

  /** Runs a test, and learns from the time of one that holds. */
  async watch<Result>(test: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const holds = await test();
    if (holds && this.seconds === undefined)
      this.milliseconds = Math.max(LEAST_MILLISECONDS, Math.ceil(SLACK * (performance.now() - start)));
    return holds;
  }
}
