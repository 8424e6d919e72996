// A git.exe for Wine that runs the host's git. Wine can start a Linux program but cannot wait for it,
// so the call and its results go through files.

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

#define PATIENCE_MS 60000
#define NOT_RUN 126

// Windows has names of its own in these.
static const char SCRIPT[] = "export PATH=/usr/local/bin:/usr/bin:/bin; unset TMP TEMP\n";

static char folder[MAX_PATH];

static const char *path_of(const char *name) {
  static char path[2 * MAX_PATH];
  snprintf(path, sizeof path, "Z:%s/%s", folder, name);
  return path;
}

static void write_quoted(FILE *script, const wchar_t *argument) {
  static char bytes[1 << 17];
  WideCharToMultiByte(CP_UTF8, 0, argument, -1, bytes, sizeof bytes, NULL, NULL);
  fputs(" '", script);
  for (const char *byte = bytes; *byte; byte++) {
    *byte == '\'' ? fputs("'\\''", script) : fputc(*byte, script);
  }
  fputc('\'', script);
}

static void relay(const char *name, FILE *stream) {
  FILE *file = fopen(path_of(name), "rb");
  _setmode(_fileno(stream), _O_BINARY);
  for (int byte; file && (byte = fgetc(file)) != EOF;) {
    fputc(byte, stream);
  }
  if (file) fclose(file);
  remove(path_of(name));
}

int main(void) {
  int count;
  wchar_t **arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  snprintf(folder, sizeof folder, "/tmp/wine-git-%lu-%llu", GetCurrentProcessId(), GetTickCount64());
  if (!CreateDirectoryA(path_of(""), NULL)) return NOT_RUN;

  FILE *script = fopen(path_of("script"), "wb");
  if (!script) return NOT_RUN;
  fprintf(script, "%sat=%s\ngit", SCRIPT, folder);
  for (int index = 1; index < count; index++) {
    write_quoted(script, arguments[index]);
  }
  fputs(" </dev/null >$at/out 2>$at/err; echo $? >$at/ending; mv $at/ending $at/status\n", script);
  fclose(script);

  char command[2 * MAX_PATH];
  snprintf(command, sizeof command, "sh %s/script", folder);
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION process;
  if (!CreateProcessA("Z:\\bin\\sh", command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process)) return NOT_RUN;

  FILE *ending;
  for (ULONGLONG deadline = GetTickCount64() + PATIENCE_MS; !(ending = fopen(path_of("status"), "rb")); Sleep(2)) {
    if (GetTickCount64() > deadline) return NOT_RUN;
  }
  int status;
  if (fscanf(ending, "%d", &status) != 1) status = NOT_RUN;
  fclose(ending);
  relay("out", stdout);
  relay("err", stderr);
  remove(path_of("status"));
  remove(path_of("script"));
  RemoveDirectoryA(path_of(""));
  return status;
}
