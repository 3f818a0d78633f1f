const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

async function copyAnchor() {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") {
    vscode.window.showInformationMessage("Select some lines of a saved file first.");
    return;
  }
  const anchor = `${pathFromRoot(editor.document.uri)}#${lines(editor.selection)}`;
  await vscode.env.clipboard.writeText(anchor);
  vscode.window.setStatusBarMessage(`Copied ${anchor}`, 10_000);
}

/** From the repository's root, which may be above the folder that is open. */
function pathFromRoot(uri) {
  let root = path.dirname(uri.fsPath);
  while (!fs.existsSync(path.join(root, ".git")) && root !== path.dirname(root)) {
    root = path.dirname(root);
  }
  if (!fs.existsSync(path.join(root, ".git"))) {
    root = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
  }
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return path.relative(root, uri.fsPath).split(path.sep).join("/").replace(/[% ()#]/g, escape);
}

/** Selecting whole lines ends at the start of the next, which is not meant. */
function lines({ start, end }) {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last === start.line + 1 ? `L${last}` : `L${start.line + 1}-L${last}`;
}

module.exports = { copyAnchor };
