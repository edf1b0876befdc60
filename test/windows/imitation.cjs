/**
 * Makes a Node process on Linux keep to the rules that libuv has on Windows (src/win/fs.c and src/win/process.c), and to
 * those for names. Load it with --require. It learns which files are open from /proc, so it sees those of this process and
 * its threads. It covers the synchronous functions, which are all that Stoa changes files with, and leaves "/" in paths.
 */
const { ChildProcess } = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { tmpdir } = require('node:os');
const { basename, dirname, join, resolve, sep } = require('node:path');

const real = { ...fs };
const { O_APPEND, O_RDWR, O_WRONLY } = fs.constants;
const UNFIT_NAME = /[<>:"|?*\\\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;
const REMOVED = ' (deleted)';

function fail(code, syscall, path) {
  throw Object.assign(new Error(`${code}: refused as on Windows, ${syscall} '${path}'`), { code, syscall, path });
}

function flagsOf(file) {
  const info = real.openSync(`/proc/self/fdinfo/${file}`, 'r');
  const text = Buffer.alloc(200);
  real.readSync(info, text);
  real.closeSync(info);
  return Number.parseInt(/flags:\s*(\d+)/.exec(text)[1], 8);
}

/** The paths of the open files. One that was removed ends in `REMOVED`. */
function openPaths() {
  return real.readdirSync('/proc/self/fd').flatMap((file) => {
    try {
      return real.readlinkSync(`/proc/self/fd/${file}`);
    } catch {
      // The listing's own handle is closed by now.
      return [];
    }
  });
}

const holdsOpenFile = (folder) => openPaths().some((path) => path.startsWith(resolve(folder) + sep));
const isScratch = (path) => typeof path === 'string' && resolve(path).startsWith(tmpdir() + sep);

/** The path as it is on disk. A name finds the entry that differs from it in letter case alone. */
function onDisk(path) {
  if (!isScratch(path) || real.existsSync(path)) return path;
  const [folder, name] = [onDisk(dirname(resolve(path))), basename(resolve(path))];
  let entries = [];
  try {
    entries = real.readdirSync(folder);
  } catch {
    // The function that was called says what is wrong with the path.
  }
  const found = join(folder, entries.find((entry) => entry.toUpperCase() === name.toUpperCase()) ?? name);
  return found === resolve(path) ? path : found;
}

function checkNewName(path, syscall) {
  if (!isScratch(path) || real.existsSync(path)) return;
  const names = resolve(path).split(sep);
  if (names.some((name) => UNFIT_NAME.test(name))) fail('EINVAL', syscall, path);
  // A file that was removed keeps its name until its last handle is closed.
  if (openPaths().includes(resolve(path) + REMOVED)) fail('EPERM', syscall, path);
}

/** Each function's number of paths, and what is checked before it is called. */
const RULES = {
  openSync: [1, (path, flags = 'r') => /[wa]/.test(flags) && checkNewName(path, 'open')],
  writeFileSync: [1, (path) => checkNewName(path, 'open')],
  appendFileSync: [1, (path) => checkNewName(path, 'open')],
  mkdirSync: [1, (path) => checkNewName(path, 'mkdir')],
  copyFileSync: [2, (_, to) => checkNewName(to, 'copyfile')],
  // O_APPEND takes FILE_WRITE_DATA from a handle.
  ftruncateSync: [0, (file) => flagsOf(file) & O_APPEND && fail('EPERM', 'ftruncate', file)],
  // FlushFileBuffers needs a handle for writing, and a folder gives none.
  fsyncSync: [0, (file) => flagsOf(file) & (O_WRONLY | O_RDWR) || fail('EPERM', 'fsync', file)],
  // MoveFileExW replaces neither an open file nor a folder, and moves no folder in which a file is open.
  renameSync: [
    2,
    (from, to) => {
      checkNewName(to, 'rename');
      const isTaken = openPaths().includes(resolve(to)) || real.statSync(to, { throwIfNoEntry: false })?.isDirectory();
      if (isTaken || holdsOpenFile(from)) fail('EPERM', 'rename', from);
    },
  ],
  rmSync: [1, (path) => holdsOpenFile(path) && fail('ENOTEMPTY', 'rmdir', path)],
  // A symbolic link takes a privilege, and a hard one a file system that memory sticks do not have.
  symlinkSync: [0, (_, path) => isCalledByTest() || fail('EPERM', 'symlink', path)],
  linkSync: [0, (_, path) => fail('EPERM', 'link', path)],
  readFileSync: [1, (path) => String(path).startsWith('/proc/') && fail('ENOENT', 'open', path)],
  ...Object.fromEntries(
    ['statSync', 'lstatSync', 'readdirSync', 'truncateSync', 'unlinkSync'].map((name) => [name, [1]]),
  ),
};

/** Tests make links to see them refused. The frames above the caller's are this file's. */
function isCalledByTest() {
  const frames = new Error().stack.split('\n').slice(1);
  return /\.test\.ts/.test(frames.find((frame) => !frame.includes(__filename)));
}

for (const [name, [paths, check]] of Object.entries(RULES)) {
  fs[name] = (...given) => {
    const args = given.map((each, index) => (index < paths ? onDisk(each) : each));
    check?.(...args);
    return real[name](...args);
  };
}
fs.existsSync = (path) => !String(path).startsWith('/proc/') && real.existsSync(onDisk(path));
// Node's own function leaves letter case as it was given, and the system's settles it.
fs.realpathSync = (path, ...rest) => (onDisk(path) === path ? real.realpathSync(path, ...rest) : resolve(path));
fs.realpathSync.native = (path, ...rest) => real.realpathSync.native(onDisk(path), ...rest);
syncBuiltinESMExports();

// The test runner needs its own system's binaries, and its signals stand for the console's Ctrl-C.
if (!/vitest/.test(process.argv[1] ?? '')) {
  Object.defineProperty(process, 'platform', { value: 'win32' });
  // Whatever the signal, TerminateProcess ends the process at once.
  const [{ kill: killChild }, { kill }] = [ChildProcess.prototype, process];
  ChildProcess.prototype.kill = function (signal) {
    return killChild.call(this, signal === 0 ? 0 : 'SIGKILL');
  };
  process.kill = (pid, signal) => kill.call(process, pid, signal === 0 ? 0 : 'SIGKILL');
}
