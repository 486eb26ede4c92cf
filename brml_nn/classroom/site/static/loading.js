// Loading what recording.py wrote. It comes as scripts, which a page may load even from a folder.
const RETRY_MS = 4000;

/** The text in one script. It is asked for again, ever less often, until some copy comes. */
function loadPart(address, onStall) {
  return new Promise((resolve) => {
    let timer;

    function request(nTries) {
      const script = make("script", { src: nTries ? `${address}?try=${nTries}` : address });
      script.onload = () => {
        script.remove();
        if (!script.part) return; // something else came, such as a network's sign-in page
        clearTimeout(timer);
        resolve(script.part);
      };
      script.onerror = onStall;
      document.head.append(script);
      timer = setTimeout(() => {
        onStall();
        request(nTries + 1);
      }, RETRY_MS * Math.min(nTries + 1, 8));
    }

    request(0);
  });
}

async function decompress(base64) {
  const binary = atob(base64);
  const compressed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) compressed[i] = binary.charCodeAt(i);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** An explorer's scene. Its `file` gives the bytes of a file that the scene refers to. */
async function loadScene(folder, nParts, showStatus) {
  let base64 = "";
  for (let part = 0; part < nParts; part++) {
    const progress = `Loading, ${Math.round((100 * part) / nParts)}%.`;
    showStatus(progress);
    const onStall = () => showStatus(`${progress} The network is slow; trying again.`);
    base64 += await loadPart(`${folder}/${part}.js`, onStall);
  }
  // The first line is JSON, and the files follow it.
  const bytes = await decompress(base64);
  const endOfLine = bytes.indexOf("\n".charCodeAt(0));
  const scene = JSON.parse(new TextDecoder().decode(bytes.subarray(0, endOfLine)));
  const files = bytes.subarray(endOfLine + 1);
  return { ...scene, file: ([start, end]) => files.subarray(start, end) };
}
