// The page holds the edits and asks for each picture, so nothing is drawn that it will not show.
import {element, idOf, Panel} from './controls.js';
import {steer} from './flight.js';

const $ = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const canvas = $('picture');
const DRAFT_WIDTHS = [320, 480, 640, 960, 1280, 1920];
const REST_MS = 350;

const state = {
  base: '',
  edits: [],
  view: 'beauty',
  frame: 1,
  isPlaying: !matchMedia('(prefers-reduced-motion)').matches
};
let scene;   // as the server describes it
let camera;  // of the last picture, or as it has been steered since
let isBroken = false;
let changes = 0;
let changedAt = 0;
let wantsScene = true;

function changed() {
  changes += 1;
  changedAt = performance.now();
  canvas.dataset.state = 'draft';
  pump();
}

function report(text) {
  $('problem').textContent = text;
  $('problem').hidden = text === '';
}

// ---- Edits

// What each edit replaced, to go back to if it is refused.
const before = new WeakMap();

function edit(change, spec = {}) {
  const isReplaced = (old) => idOf(old) === idOf(change) ||
      (spec.isSelector && old.isTyped && old.table === change.table && old.name === change.name);
  const made = {...change, isTyped: spec.isTyped};
  before.set(made, state.edits.filter(isReplaced).filter((old) => old.isAccepted));
  state.edits = [...state.edits.filter((old) => !isReplaced(old)), made];
  panel.complain(idOf(change), '');
  wantsScene = true;
  changed();
}

// Returns the response, or nothing if the request failed.
async function ask(path, extra) {
  const edits = state.edits;
  const body = JSON.stringify(
      {base: state.base, edits: edits.map(({table, name, key, value}) => ({table, name, key, value})), ...extra});
  let failure;
  try {
    const response = await fetch(path, {method: 'POST', body});
    if (response.ok) {
      for (const accepted of edits) accepted.isAccepted = true;
      return response;
    }
    failure = await response.json();
  } catch {
    failure = {error: 'Spindrift does not answer. Is it still running?'};
  }
  const refused = edits[failure.edit];
  if (!refused) {
    report(failure.error);
    isBroken = true;
  } else if (state.edits.includes(refused)) {
    state.edits = state.edits.flatMap((one) => (one === refused ? before.get(refused) ?? [] : [one]));
    panel.complain(idOf(refused), failure.error);
    wantsScene = true;
    changed();
  }
  return undefined;
}

// ---- The scene around the picture

function showCommand() {
  const view = state.view === 'beauty' ? '' : ` --view ${state.view}`;
  const frames = state.isPlaying ? '' : ` --frames=${Math.floor(state.frame)}`;
  $('command').textContent = scene.command + frames + view;
}

function showScene(described) {
  if (!scene) {
    $('base').append(
        new Option(described.name, ''),
        element('optgroup', {label: 'Built in'}, ...described.presets.map((name) => new Option(name))));
    $('view').append(...described.views.map((name) => new Option(name)));
  }
  scene = described;
  document.title = `${scene.name} - Spindrift`;
  panel.show(scene.groups);
  state.frame = Math.min(Math.max(state.frame, scene.frames[0]), lastFrame());
  Object.assign($('frame'), {min: scene.frames[0], max: lastFrame()});
  $('height').textContent = `${scene.height.toFixed(2)} m`;
  $('period').textContent = `${scene.period.toFixed(1)} s`;
  $('beaufort').textContent = scene.beaufort;
  $('warnings').replaceChildren(...scene.warnings.map((text) => element('li', {}, text)));
  showCommand();
}

// At least a minute, so that a short shot does not keep jumping back.
const lastFrame = () => Math.max(scene.frames[1], scene.frames[0] + Math.round(60 * scene.fps) - 1);

// Also how a saved file is noticed, and how the server knows that the page is still open.
async function watchScene() {
  for (let waited = 0;; waited += 100) {
    if (wantsScene || waited >= 500) {
      const isOwnChange = wantsScene;
      wantsScene = false;
      waited = 0;
      const described = await (await ask('scene', {revision: isOwnChange ? '' : scene?.revision ?? ''}))?.json();
      const isNews = described && (isBroken || !scene || (described.groups && !isOwnChange && !state.isPlaying));
      if (described?.groups) showScene(described);
      if (isNews) {
        isBroken = false;
        changed();
      }
    }
    await pause(100);
  }
}

// ---- Pictures

let drafts = 0;  // on their way
let isRefining = false;
let asked = -1;
let refined = -1;
let orders = 0;
let shown = 0;
let level = 2;
let playedAt = performance.now();
let arrivals = [];

function adaptSize() {
  arrivals = [...arrivals, performance.now()].slice(-16);
  if (arrivals.length < 8 || !state.isPlaying) return;
  const rate = (1000 * (arrivals.length - 1)) / (arrivals.at(-1) - arrivals[0]);
  if (shown % 4 === 0) $('rate').textContent = `${rate.toFixed(0)} a second`;
  const wider = rate > 36 && DRAFT_WIDTHS[level] < Math.min(scene.size[0], canvas.clientWidth * devicePixelRatio);
  const step = wider ? 1 : rate < 11 && arrivals.length === 16 ? -1 : 0;
  if (step === 0 || !(level + step in DRAFT_WIDTHS)) return;
  level += step;
  arrivals = [];
}

async function draw(width) {
  const [order, revision, frame] = [++orders, changes, Math.floor(state.frame)];
  const response = await ask('frame', {frame, view: state.view, width});
  if (response?.status !== 200) return false;
  const bitmap = await createImageBitmap(await response.blob(), {colorSpaceConversion: 'none'});
  if (order > shown) {
    shown = order;
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      Object.assign(canvas, {width: bitmap.width, height: bitmap.height});
      $('size').textContent = `${bitmap.width} × ${bitmap.height}`;
    }
    canvas.getContext('bitmaprenderer').transferFromImageBitmap(bitmap);
    const seen = JSON.parse(response.headers.get('Spindrift-Camera'));
    if (revision === changes) camera = seen;
    Object.assign(canvas.dataset, {
      shown: order,
      isCurrent: revision === changes,
      state: width === 0 && revision === changes ? 'final' : 'draft'
    });
    // Laying out text costs as much as showing the picture.
    if (!state.isPlaying || order % 4 === 0) {
      $('clock').textContent = `frame ${frame}, ${seen.time.toFixed(2)} s`;
      if (state.isPlaying) $('frame').value = frame;
      report('');
      showCommand();
    }
    if (width > 0) adaptSize();
  }
  bitmap.close();
  return true;
}

// While playing, two drafts are on their way, so that one is drawn while the other is sent. No more ever are.
function pump() {
  if (!scene || isBroken || document.hidden) return;
  const now = performance.now();
  const isResting = now - changedAt > REST_MS;
  if (state.isPlaying && now - playedAt >= 1000 / Math.min(scene.fps, 60) && drafts < (isResting ? 2 : 1)) {
    state.frame += (Math.min(now - playedAt, 1000) / 1000) * scene.fps;
    if (state.frame >= lastFrame() + 1) state.frame = scene.frames[0];
    playedAt = now;
  } else if (asked === changes || drafts > 0) {
    if (state.isPlaying || drafts > 0 || !isResting || isRefining || refined === changes) return;
    isRefining = true;
    const revision = changes;
    draw(0).then((isDone) => (refined = isDone ? revision : refined)).finally(() => (isRefining = false));
    return;
  }
  if (!isResting) arrivals = [];
  asked = changes;
  drafts += 1;
  draw(DRAFT_WIDTHS[level]).finally(() => {
    drafts -= 1;
    pump();
  });
}

function play(isPlaying) {
  state.isPlaying = isPlaying;
  playedAt = performance.now();
  $('play').textContent = isPlaying ? 'Pause' : 'Play';
  $('rate').textContent = isPlaying ? '…' : 'paused';
  changed();
}

// ---- The rest of the page

const panel = new Panel($('panel'), edit);

function startAgain() {
  state.edits = [];
  panel.forget();
  wantsScene = true;
  changed();
}

$('reset').onclick = startAgain;
$('base').onchange = () => {
  state.base = $('base').value;
  state.frame = -Infinity;
  scene = {...scene, revision: ''};
  isBroken = true;  // until the new scene says what frames it has
  startAgain();
};
$('view').onchange = () => {
  state.view = $('view').value;
  changed();
};
$('play').onclick = () => play(!state.isPlaying);
$('frame').oninput = () => {
  state.frame = Number($('frame').value);
  play(false);
};
$('save').onclick = async () => {
  const described = await (await ask('scene', {}))?.json();
  if (!described) return;
  if (described.toml === null) return report(`The scene was not saved: ${described.whyUnsaved}`);
  const link = element(
      'a',
      {download: described.file, href: URL.createObjectURL(new Blob([described.toml], {type: 'application/toml'}))});
  link.click();
  setTimeout(URL.revokeObjectURL, 10000, link.href);
};
canvas.addEventListener('keydown', (event) => {
  if (event.code !== 'Space') return;
  event.preventDefault();
  play(!state.isPlaying);
});
steer(canvas, () => camera, (moved) => {
  camera = {...camera, ...moved};
  const ours = Object.entries(moved).map(([key, value]) => ({table: 'camera', key, value}));
  state.edits = [...state.edits.filter((old) => old.table !== 'camera' || !(old.key in camera)), ...ours];
  changed();
});

play(state.isPlaying);
setInterval(pump, 15);
watchScene();
