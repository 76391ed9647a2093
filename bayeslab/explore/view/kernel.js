// Connects the view to a kernel, through anywidget. The other end is widget.py.

const PIECE_BYTES = 4_000_000; // A Jupyter server drops a message of over 10 MB in silence.

async function unpacked({ frame, type, narrow = false, sharp = false, spare = false }, picture) {
  if (!picture) return { ...frame, narrow, sharp, image: null };
  // A data address needs no freeing, unlike that of a blob.
  const bytes = new Uint8Array(picture.buffer, picture.byteOffset, picture.byteLength);
  let text = "";
  for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode.apply(null, bytes.subarray(i, i + 8192));
  return { ...frame, narrow, sharp, image: await readyImage(`data:${type};base64,${btoa(text)}`, frame.alt, !spare) };
}

async function connect(model) {
  const explorer = { ...model.get("description"), live: true };
  // Colab connects once for each showing, so Python must know whose count `seen` is.
  const listener = Math.random();
  let seen = 0, { move } = model.get("opening");
  let deliver;
  const session = new Session(explorer, {
    whenLate: "Waiting for Python. If it has stopped or restarted, run the cells again.",
    wish: (settings, wishes) => model.send({ kind: "wishes", settings, wishes, listener, seen, move, time: performance.now() }),
    download(settings) {
      model.send({ kind: "download", settings });
      return new Promise((resolve) => (deliver = resolve));
    },
    async upload(file) {
      for (let offset = 0, last = false; !last; offset += PIECE_BYTES) {
        last = offset + PIECE_BYTES >= file.size;
        const piece = await file.slice(offset, offset + PIECE_BYTES).arrayBuffer();
        model.send({ kind: "file", name: file.name, offset, last }, undefined, file.size ? [piece] : []);
      }
    },
  });

  // Frames are decoded side by side, but taken in the order in which they came.
  let turn = Promise.resolve();
  const inTurn = (decoding, take) => (turn = turn.then(() => decoding).then(take).catch(console.error));
  const open = () => {
    const opening = model.get("opening");
    return inTurn(unpacked(opening, opening.picture), (frame) => {
      move = opening.move;
      session.open(frame);
    });
  };
  model.on("change:opening", open);
  model.on("msg:custom", (message, buffers) => {
    if ("download" in message) return deliver?.({ name: message.download, problem: message.problem, buffers });
    inTurn(unpacked(message, buffers?.[0]), (frame) => {
      seen = message.number;
      const fetch = message.askedAt ? performance.now() - message.askedAt : undefined;
      session.receive(message.key, frame, { fetch, draw: message.milliseconds + 5 });
    });
  });
  await open();
  return session;
}

export default () => {
  let session;
  return {
    initialize: ({ model }) => void (session = connect(model)),
    render: async ({ el }) => mount(el, await session),
  };
};
