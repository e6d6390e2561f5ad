// Placeholders for Node's globals, for a package that reads one without a `typeof` test. The package can store it or
// use it with `instanceof`, as many do at start-up, and only a call is a trap. None is a property of `globalThis`.

import { trap } from "jsvm:intrinsics";

export function setTimeout() { trap("setTimeout"); }
export function setInterval() { trap("setInterval"); }
export function setImmediate() { trap("setImmediate"); }
export function clearTimeout() { trap("clearTimeout"); }
export function clearInterval() { trap("clearInterval"); }
export function clearImmediate() { trap("clearImmediate"); }
export function fetch() { trap("fetch"); }

export class AbortController { constructor() { trap("AbortController"); } }
export class Blob { constructor() { trap("Blob"); } }
export class DOMException { constructor() { trap("DOMException"); } }
export class Event { constructor() { trap("Event"); } }
export class EventTarget { constructor() { trap("EventTarget"); } }
export class File { constructor() { trap("File"); } }
export class FormData { constructor() { trap("FormData"); } }
export class Headers { constructor() { trap("Headers"); } }
export class MessageChannel { constructor() { trap("MessageChannel"); } }
export class ReadableStream { constructor() { trap("ReadableStream"); } }
export class Request { constructor() { trap("Request"); } }
export class Response { constructor() { trap("Response"); } }
export class TransformStream { constructor() { trap("TransformStream"); } }
export class URLSearchParams { constructor() { trap("URLSearchParams"); } }
export class WritableStream { constructor() { trap("WritableStream"); } }

export class URL {
  constructor() { trap("URL"); }
  static canParse() { trap("URL"); }
  static parse() { trap("URL"); }
}

/** @callable */
export class Buffer {
  constructor() { trap("Buffer"); }
  /** Exact, since no Buffer can be created. */
  static isBuffer() { return false; }
  static alloc() { trap("Buffer"); }
  static allocUnsafe() { trap("Buffer"); }
  static byteLength() { trap("Buffer"); }
  static compare() { trap("Buffer"); }
  static concat() { trap("Buffer"); }
  static from() { trap("Buffer"); }
  static isEncoding() { trap("Buffer"); }
}
