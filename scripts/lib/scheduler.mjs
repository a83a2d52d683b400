// When each job may start.

const WAITING_AT_ONCE = 3;

/**
 * Hands out `size` places, first come first served.
 * @param {number} size
 * @returns {<Result>(count: number, work: () => Promise<Result>) => Promise<Result>} Runs `work` once `count` are free.
 */
function createPool(size) {
  let free = size;
  const queue = [];
  const admit = () => {
    while (queue.length > 0 && queue[0].count <= free) {
      free -= queue[0].count;
      queue.shift().start();
    }
  };
  return async (count, work) => {
    await new Promise((start) => {
      queue.push({ count, start });
      admit();
    });
    return work().finally(() => {
      free += count;
      admit();
    });
  };
}

/**
 * Jobs get their cores in the order in which they ask. Those that mostly wait share one, and so take nothing from the others.
 * @param {number} cores
 * @returns {<Result>(job: { cores?: number, waits?: boolean }, work: () => Promise<Result>) => Promise<Result>}
 */
export function createScheduler(cores) {
  const [withCores, withShare] = [createPool(cores), createPool(WAITING_AT_ONCE)];
  let [sharers, sharedCore] = [0, undefined];
  return async (job, work) => {
    if (!job.waits) return withCores(Math.min(job.cores ?? 1, cores), work);
    if (sharers++ === 0) sharedCore = new Promise((got) => withCores(1, () => new Promise(got)));
    const release = await sharedCore;
    return withShare(1, work).finally(() => --sharers === 0 && release());
  };
}
