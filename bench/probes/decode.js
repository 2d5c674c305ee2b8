// Only decodes a folder's JPEGs with sharp, as many at once as the CLI does.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import sharp from 'sharp';

const folder = process.argv[2];
const photos = readdirSync(folder).filter((name) => name.endsWith('.jpg'));
const decode = async (name) => void (await sharp(join(folder, name)).raw().toBuffer());
await pMap(photos, decode, { concurrency: 2 * availableParallelism() + 1 });
