// Starts `pythia lsp`, and again whenever its settings change.

import { ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

// Another extension may have claimed the files for Lisp.
const LANGUAGES: string[] = ["acl2", "lisp", "commonlisp"];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const restart = workspace.onDidChangeConfiguration(async (change): Promise<void> => {
    if (change.affectsConfiguration("pythia")) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(restart);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("pythia");
  const command = settings.get<string>("path", "pythia");
  const args = ["lsp", ...settings.get<string[]>("flags", [])];
  const documentSelector = LANGUAGES.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  // Windows would look for the program in the workspace first, which may be a stranger's.
  const options = { cwd: __dirname };
  client = new LanguageClient("pythia", "Pythia", { command, args, options }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot start "${command}". Set pythia.path to the program's full path.`);
  }
}
