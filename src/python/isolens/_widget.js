// Shows the kernel's pictures, and sends it gestures. One message is under way at a time, and the gestures that
// are made meanwhile add up, so a slow connection never builds a backlog.

const HINT = "Drag to turn, Shift-drag to move, and scroll to zoom.";
const ZOOM_PER_WHEEL_PIXEL = 1.0014;
const PIXELS_PER_WHEEL_LINE = 33;
// A kernel that is running a cell may not answer until that has finished.
const MILLISECONDS_TO_ANSWER = 2000;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addSlider(parent, name, properties) {
  const row = add(parent, "label");
  add(row, "span", { textContent: name });
  const input = add(row, "input", { type: "range", name: name.toLowerCase(), ...properties });
  return { row, input, output: add(row, "output") };
}

function render({ model, el }) {
  const root = add(el, "div", { className: "isolens" });
  const canvas = add(root, "canvas");
  const level = addSlider(root, "Level", { step: "any" });
  const size = addSlider(root, "Size", { min: 128, max: 2048 });
  const note = add(root, "p");

  let waiting = {};
  let timer = null;
  function flush() {
    clearTimeout(timer);
    timer = null;
    if (Object.keys(waiting).length === 0) return;
    model.send(waiting);
    waiting = {};
    timer = setTimeout(flush, MILLISECONDS_TO_ANSWER);
  }
  function send(gesture) {
    Object.assign(waiting, gesture);
    if (timer === null) flush();
  }

  let pointer = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = event;
    event.preventDefault();
  };
  canvas.onpointerup = canvas.onpointercancel = () => (pointer = null);
  canvas.onpointermove = (event) => {
    if (pointer === null) return;
    const side = Math.min(canvas.clientWidth, canvas.clientHeight);
    const kind = event.shiftKey || event.buttons === 4 ? "pan" : "orbit";
    const [x, y] = waiting[kind] ?? [0, 0];
    send({ [kind]: [x + (event.clientX - pointer.clientX) / side, y + (event.clientY - pointer.clientY) / side] });
    pointer = event;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    send({ zoom: (waiting.zoom ?? 1) * ZOOM_PER_WHEEL_PIXEL ** -pixels });
  };
  level.input.oninput = () => send({ level: level.input.valueAsNumber });
  size.input.oninput = () => send({ width: size.input.valueAsNumber });

  function showControls(state) {
    // A slider that is being dragged is ahead of the picture.
    const follow = ({ input }, min, max, value) => {
      if (timer === null && !input.matches(":active")) Object.assign(input, { min, max, value });
    };
    const [first] = state.levels;
    level.row.hidden = state.range === null;
    if (state.range !== null) {
      follow(level, Math.min(state.range[0], first), Math.max(state.range[1], first), first);
      level.output.textContent = Number(first.toPrecision(4));
    }
    const [width, height] = state.size;
    follow(size, Math.min(size.input.min, width), Math.max(size.input.max, width), width);
    size.output.textContent = `${width} × ${height}`;
    root.classList.toggle("closed", state.is_closed === true);
    note.textContent = state.is_closed ? "This viewer is closed." : state.note || HINT;
  }

  let shown = 0;
  async function show() {
    const state = model.get("state");
    const picture = await createImageBitmap(new Blob([model.get("picture")], { type: "image/png" }));
    if (state.serial > shown) {
      shown = root.dataset.serial = state.serial;
      Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext("2d").drawImage(picture, 0, 0);
      flush();
      showControls(state);
    }
    picture.close();
  }
  model.on("change:state", show);
  show();
  return () => {
    clearTimeout(timer);
    model.off("change:state", show);
  };
}

export default { render };
