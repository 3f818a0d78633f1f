const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const IS_WINDOWS = process.platform === "win32";

/** The configured program, or else the first in a project's environment, on PATH, or where pipx and uv put it. */
function findServer(configured, folders) {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  if (configured) {
    const written = configured.replace(/^~(?=[/\\])/, os.homedir());
    return first([...folders, ...onPath, os.homedir()], written);
  }
  const scripts = IS_WINDOWS ? "Scripts" : "bin";
  const environments = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name, scripts)));
  return first([...environments, ...onPath, path.join(os.homedir(), ".local", "bin")], "knowlint");
}

function first(folders, program) {
  const name = IS_WINDOWS && !path.extname(program) ? `${program}.exe` : program;
  return folders.map((folder) => path.resolve(folder, name)).find(isProgram);
}

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

module.exports = { findServer };
