// What a package reads for `process` without a `typeof` test. It describes the target, as Node does when its output is
// a pipe. Whatever acts on the process or measures it is a trap.

import { trap } from "jsvm:intrinsics";
import { getArchitectureName, getPlatformName } from "./core/host/platform.js";

let environment;

/** `variables` is the object that `process.env` reads as. */
export function getProcess(variables) {
  environment = variables;
  return process;
}

const outputStream = {
  write() { trap("writing to process.stdout or process.stderr"); },
  on() { trap("listening to process.stdout or process.stderr"); },
};

const process = {
  get env() { return environment; },
  set env(variables) { trap("replacing process.env"); },
  get platform() { return getPlatformName(); },
  get arch() { return getArchitectureName(); },
  get version() { return "v26.0.0"; },
  get versions() { return { node: "26.0.0" }; },
  get release() { return { name: "node" }; },
  get argv() { return ["node", ""]; },
  get execArgv() { return []; },
  stdout: outputStream,
  stderr: outputStream,

  get stdin() { trap("process.stdin"); },
  get config() { trap("process.config"); },
  get execPath() { trap("process.execPath"); },
  get features() { trap("process.features"); },
  get pid() { trap("process.pid"); },
  get ppid() { trap("process.ppid"); },
  get title() { trap("process.title"); },

  abort() { trap("process.abort"); },
  addListener() { trap("process.addListener"); },
  binding() { trap("process.binding"); },
  chdir() { trap("process.chdir"); },
  cpuUsage() { trap("process.cpuUsage"); },
  cwd() { trap("process.cwd"); },
  emit() { trap("process.emit"); },
  emitWarning() { trap("process.emitWarning"); },
  exit() { trap("process.exit"); },
  getBuiltinModule() { trap("process.getBuiltinModule"); },
  getgid() { trap("process.getgid"); },
  getuid() { trap("process.getuid"); },
  hrtime() { trap("process.hrtime"); },
  kill() { trap("process.kill"); },
  listeners() { trap("process.listeners"); },
  memoryUsage() { trap("process.memoryUsage"); },
  nextTick() { trap("process.nextTick"); },
  off() { trap("process.off"); },
  on() { trap("process.on"); },
  once() { trap("process.once"); },
  removeListener() { trap("process.removeListener"); },
  umask() { trap("process.umask"); },
  uptime() { trap("process.uptime"); },

  [Symbol.toStringTag]: "process",
};
