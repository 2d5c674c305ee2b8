// A TypeDoc plugin that says each thing once: a signature holds its own types, and a member shows where it is declared.
import { Converter, ReflectionKind } from 'typedoc';
import { MarkdownPageEvent } from 'typedoc-plugin-markdown';

/** Sections that repeat the signature above them or only point back. The only classes are errors, which nobody builds. */
const REPEATS =
  /^#+ (Parameters|Type Parameters|Returns|Extended by|Constructors?|Overrides|Inherited from)\n[^]*?(?=^#|$(?![^]))/gm;
const CLUTTER = /^(#+ (Properties|Methods)|\*\*\*)\n\n|<a id="[^"]*"><\/a> /gm;
const RE_EXPORTS = /(^## \w+\n\nRe-exports .*\n+)+/gm;
const PARENTS = /^#+ Extends\n\n([^]*?)\n$/gm;

function trim(page) {
  page.contents = page.contents
    .replace(REPEATS, '')
    .replace(CLUTTER, '')
    .replace(RE_EXPORTS, (list) => `## Re-exports\n\n${list.match(/\[.*\)/g).join(', ')}\n\n`)
    .replace(PARENTS, (_, list) => `Extends ${list.slice(2).replaceAll('\n- ', ' and ')}.\n`)
    .replace(/^#{4,} /gm, '### ')
    .replaceAll('__namedParameters', 'options');
}

function prune({ project }) {
  for (const member of project.getReflectionsByKind(ReflectionKind.SomeMember)) {
    if (member.inheritedFrom || member.parent.kindOf(ReflectionKind.Class)) project.removeReflection(member);
  }
  project.getChildByName('index').name = project.packageName;
}

/** TypeDoc gives a type without a comment its parent's, which describes something else. */
function dropInheritedComments({ project }) {
  const textOf = (type) => type?.comment?.summary[0]?.text;
  const heirs = project
    .getReflectionsByKind(ReflectionKind.ClassOrInterface)
    .filter((type) => type.extendedTypes?.some(({ reflection }) => textOf(reflection) === textOf(type)));
  for (const type of heirs) type.comment = undefined;
}

export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, prune);
  app.converter.on(Converter.EVENT_RESOLVE_END, dropInheritedComments);
  app.renderer.on(MarkdownPageEvent.END, trim);
}
