// Curves take tens of milliseconds to load, and most projects never use them.

export function signatures(): typeof import("./signatures") {
  return require("./signatures");
}

export function bn128(): typeof import("./bn128") {
  return require("./bn128");
}
