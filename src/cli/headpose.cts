#!/usr/bin/env node
// Photos are decoded on Node's thread pool, whose size is fixed by the time an ES module runs.
// eslint-disable-next-line @typescript-eslint/no-require-imports
import os = require('node:os');

process.env.UV_THREADPOOL_SIZE ??= String(Math.max(4, os.availableParallelism()));
void import('./main.js');
