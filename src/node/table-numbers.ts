// Numbers as spreadsheets save them: either decimal mark, thousands separators, a typographic minus, a degree sign.

type Mark = '.' | ',';

/** One mark before exactly three digits: a decimal mark in some countries, a thousands separator in others. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const SYNTAX: Record<Mark, RegExp> = {
  '.': /^[+-]?((\d+|\d{1,3}([,' ]\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?((\d+|\d{1,3}([.' ]\d{3})+)(,\d*)?|,\d+)(e[+-]?\d+)?$/i,
};

function tidy(cell: string): string {
  return cell.replace('−', '-').replace(/\s*°$/, '').replace(/\s/g, ' ').replaceAll('’', "'");
}

function markOf(text: string): Mark {
  return SYNTAX['.'].test(text) ? '.' : ',';
}

/** The decimal mark that a table's unambiguous cells agree on. */
export function decimalMarkOf(cells: Iterable<string>, delimiter: string): Mark | undefined {
  const marks = new Set<Mark>();
  for (const cell of cells) {
    const text = tidy(cell);
    if (/[.,]/.test(text) && !AMBIGUOUS.test(text)) marks.add(markOf(text));
  }
  if (marks.size === 0) return delimiter === ',' ? '.' : undefined;
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** The cell's value, or what is wrong with it. */
export function parseNumber(cell: string, tableMark: Mark | undefined): number | string {
  const text = tidy(cell);
  const mark = AMBIGUOUS.test(text) ? tableMark : markOf(text);
  if (!mark) return 'could hold decimals or thousands. Save the table without thousands separators, with two decimals';
  const plain = mark === '.' ? text.replace(/[,' ]/g, '') : text.replace(/[.' ]/g, '').replace(',', '.');
  return SYNTAX[mark].test(text) && Number.isFinite(Number(plain)) ? Number(plain) : 'is not a number';
}
