import { builtinModules } from 'node:module';
import js from '@eslint/js';
import typescript from 'typescript-eslint';

const nodeLayers = ['node', 'cli', 'train', 'evaluate'];
const nodeOnly = ['node:*', 'sharp', ...nodeLayers.map((layer) => `**/${layer}/*`)];
const forbid = (...group) => ({
  'no-restricted-imports': ['error', { paths: builtinModules, patterns: [{ group }] }],
});

export default [
  { ignores: ['dist/', 'bench/results/', '**/node_modules/'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], rules: { 'no-undef': 'off' } },
  {
    files: ['src/**/*.ts', 'assembly/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['assembly/**/*.ts'],
    // AssemblyScript has decorators on functions, and 64-bit integer literals.
    languageOptions: { parserOptions: { allowInvalidAST: true } },
    rules: { 'no-loss-of-precision': 'off' },
  },
  // Imports point one way: cli, node and browser → capabilities → model and wasm.
  { files: ['src/**/*.ts'], ignores: nodeLayers.map((layer) => `src/${layer}/**`), rules: forbid(...nodeOnly) },
  {
    files: ['src/{wasm,model,input}/*.ts'],
    rules: forbid(...nodeOnly, '../*/*', '!../wasm/*', '!../model/*', '!../input/*'),
  },
];
