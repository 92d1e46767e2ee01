/** A thread as a platform starts it. It does not keep the process alive. */
export interface StartedWorker {
  /** Settles when the thread runs, or is known never to. Absent if `startsWorkersWhileBusy`. */
  ready?: Promise<unknown>;
  stop(): void;
}
