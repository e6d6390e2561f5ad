// The microtask queue. A job is a function of no arguments.
//
// `queue` stays undefined until the first job, so inference removes all of this from other programs.

import { append, call, typeError } from "jsvm:intrinsics";

const INITIAL_CAPACITY = 64;
/** Top-level constants are evaluated at compile time, so this is the original method. */
const SHIFT = Array.prototype.shift;

/** A ring buffer, whose length is a power of two. */
let queue = undefined;
let headIndex = 0;
let jobCount = 0;
/** The functions that wait until no job is left. */
let tasks = undefined;

/** @uncloned */
export function enqueueJob(job) {
  if (queue === undefined || jobCount === queue.length) growQueue();
  const jobs = queue;
  jobs[(headIndex + jobCount) & (jobs.length - 1)] = job;
  jobCount = (jobCount + 1) | 0;
}

/** @shared */
function growQueue() {
  const grown = [];
  for (let i = 0; i < jobCount; i++) append(grown, queue[(headIndex + i) & (jobCount - 1)]);
  while (grown.length < INITIAL_CAPACITY || grown.length < 2 * jobCount) append(grown, undefined);
  queue = grown;
  headIndex = 0;
}

/** Schedules `task` for when the job queue is empty. */
export function enqueueTask(task) {
  append((tasks ??= []), task);
  if (queue === undefined) growQueue();
}

/** False, at compile time, in a program that can't enqueue a job. */
export function mayHaveJobs() {
  return queue !== undefined;
}

/** Runs jobs until none is left. If one throws, the rest stay queued. @uncloned */
export function runJobs() {
  while (jobCount > 0 || (tasks !== undefined && tasks.length > 0)) {
    if (tasks !== undefined && jobCount === 0) enqueueJob(call(SHIFT, tasks));
    const jobs = queue;
    const job = jobs[headIndex];
    jobs[headIndex] = undefined;
    headIndex = (headIndex + 1) & (jobs.length - 1);
    jobCount = (jobCount - 1) | 0;
    call(job, undefined);
  }
}

export function queueMicrotask(callback) {
  if (typeof callback !== "function") throw typeError('The "callback" argument must be of type function');
  enqueueJob(callback);
}
