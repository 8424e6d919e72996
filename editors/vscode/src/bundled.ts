import * as fs from "node:fs";
import * as path from "node:path";

/** The program that the package has for a system and processor. It fails with the cause if there is none. */
export function bundledProgram(extension: string, system: string = process.platform, processor: string = process.arch): string {
  const [servers, platform] = [path.join(extension, "server"), `${system}-${processor}`];
  const program = path.join(servers, platform, system === "win32" ? "cards-lsp.exe" : "cards-lsp");
  if (fs.existsSync(program)) {
    return program;
  }
  const others = fs.existsSync(servers) ? fs.readdirSync(servers).filter((name) => name !== platform) : [];
  const only = others.length > 0 ? `, only for ${others.join(", ")}` : "";
  throw new Error(`this package has no program for ${platform}${only}. Install one that has, or set cards-lsp.server.path`);
}

/** Keeps a copy of the program in `folder`, whose path outlives an update of the extension. */
export async function lastingCopy(program: string, folder: string): Promise<string> {
  const copy = path.join(folder, path.basename(program));
  const [wanted, present] = await Promise.all([fs.promises.readFile(program), fs.promises.readFile(copy).catch(() => undefined)]);
  if (present?.equals(wanted)) {
    return copy;
  }
  // Another window may be doing the same, and a hook may be running the old copy.
  await fs.promises.mkdir(folder, { recursive: true });
  const drafts = await fs.promises.mkdtemp(path.join(folder, ".draft-"));
  try {
    await fs.promises.writeFile(path.join(drafts, "program"), wanted, { mode: 0o755 });
    await fs.promises.rename(path.join(drafts, "program"), copy);
  } catch (error) {
    // Windows replaces no running program. The old one serves until the next start.
    if (!fs.existsSync(copy)) {
      throw error;
    }
  } finally {
    await fs.promises.rm(drafts, { recursive: true, force: true });
  }
  return copy;
}
