// Random Markdown documents.
import { WORDS, generateWords, nextInteger, pickItem } from './data.mjs';

function generateInline() {
  const text = generateWords(1 + nextInteger(3));
  return pickItem([`**${text}**`, `*${text}*`, `\`${text}\``, `[${text}](https://example.org/${pickItem(WORDS)}?page=${nextInteger(99)} "${text}")`,
    `~~${text}~~`, `"${text}" &amp; co -- done`, `[${text}][index]`, `https://example.com/${pickItem(WORDS)}`, text, text]);
}
const generateLine = () => `${generateWords(3 + nextInteger(6))} ${generateInline()} ${generateWords(1 + nextInteger(4))}.`;
const generateLines = (count, formatLine) => Array.from({ length: count }, (_, index) => formatLine(index)).join('\n');
const BLOCK_GENERATORS = [
  () => `${'#'.repeat(1 + nextInteger(3))} ${generateWords(3)}`,
  () => generateLines(4, generateLine),
  () => generateLines(2, generateLine),
  () => generateLines(5, (index) => `${index % 3 === 2 ? '  ' : ''}- ${generateLine()}`),
  () => generateLines(3, (index) => `${index + 1}. ${generateLine()}`),
  () => generateLines(2, () => `> ${generateLine()}`),
  () => `\`\`\`js\n${generateLines(4, () => `if (${pickItem(WORDS)} < ${nextInteger(500)}) retry("${pickItem(WORDS)}");`)}\n\`\`\``,
  () => `| item | note | count |\n|:--|---|--:|\n${generateLines(4, () => `| ${pickItem(WORDS)} | ${generateInline()} | ${nextInteger(900)} |`)}`,
];
export const generateDocuments = () => Array.from({ length: 16 }, () => `${generateLines(30, () => `${pickItem(BLOCK_GENERATORS)()}\n`)}\n[index]: /index.html\n`);
