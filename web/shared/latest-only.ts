/**
 * Gives a function that runs `job`, never twice at once. Calls that come during a run become one
 * more run after it, so a slow worker gathers no queue and its replies cannot arrive out of order.
 * `isCurrent` lets a job skip work that the next run will redo. Meanwhile `region` is marked busy.
 */
export function latestOnly(
  region: HTMLElement,
  job: (isCurrent: () => boolean) => Promise<void>,
): () => void {
  let running = false;
  let wanted = false;

  async function drain(): Promise<void> {
    running = true;
    region.ariaBusy = 'true';
    while (wanted) {
      wanted = false;
      await job(() => !wanted).catch(reportError);
    }
    region.ariaBusy = 'false';
    running = false;
  }

  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
