// Answers an uploaded photo with its poses:
//   node examples/server.js
//   curl --data-binary @photo.jpg localhost:8080      or      curl -F photo=@photo.jpg localhost:8080
import { createServer } from 'node:http';
import { createPool } from 'headpose-forest/node';

// Together these bound the memory: each open connection holds one upload, and only a few are decoded at once.
const MAX_UPLOAD_BYTES = 25e6;
const MAX_CONNECTIONS = 128;
const pool = await createPool({ maxPixels: 64e6 });

const STATUS = { BAD_FORM: 400, IMAGE_UNREADABLE: 400, IMAGE_TOO_LARGE: 413, IMAGE_UNSUPPORTED: 415, QUEUE_FULL: 503 };
const refusal = (code, message) => Object.assign(new Error(message), { code });

async function readUpload(request) {
  const chunks = [];
  let length = 0;
  // Read to the end even past the limit, so that the client gets the answer.
  for await (const chunk of request) if ((length += chunk.length) <= MAX_UPLOAD_BYTES) chunks.push(chunk);
  if (length > MAX_UPLOAD_BYTES) throw refusal('IMAGE_TOO_LARGE', `the limit is ${MAX_UPLOAD_BYTES} bytes.`);
  const [body, type = ''] = [Buffer.concat(chunks), request.headers['content-type']];
  if (!type.startsWith('multipart/form-data')) return body;
  try {
    const form = await new Response(body, { headers: { 'content-type': type } }).formData();
    return new Uint8Array(await form.get('photo').arrayBuffer());
  } catch {
    throw refusal('BAD_FORM', 'the form needs a file named "photo".');
  }
}

const server = createServer(async (request, response) => {
  const answer = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (request.method !== 'POST') return answer(405, { error: 'POST a photo.' });
  const client = new AbortController();
  response.on('close', () => client.abort());
  try {
    answer(200, await pool.estimate(await readUpload(request), { signal: client.signal }));
  } catch ({ code, message }) {
    answer(STATUS[code] ?? 500, { error: message, code });
  }
});

server.maxConnections = MAX_CONNECTIONS;
server.listen(process.env.PORT ?? 8080, process.env.HOST ?? '127.0.0.1', () => {
  console.log(`listening on http://${server.address().address}:${server.address().port}`);
});
