import { sha256 } from '../../runtime/hash.js';

/** Words that no two requests share. */
function fresh(request, count) {
  const words = sha256(JSON.stringify(request.turns)).repeat(2).match(/.{5}/g);
  return words.slice(0, count).join(' ');
}

/** A provider for regulars and publishers, under the model `writer`. `asked` collects the last turn of each request. */
export function writerModel({ judge = () => 'PASS', write = () => undefined } = {}) {
  const asked = [];
  function answer(request, last) {
    if (!request.prefix.system.includes('# Constitution')) return judge(last);
    if (last.includes('<memory>')) return '<memory>I wrote things, and remember it.</memory>';
    const given = write(last, request);
    if (given !== undefined) return given;
    if (/Write the (title|name)|as one line/.test(last)) return fresh(request, 3);
    if (last.includes('Write a snippet')) return fresh(request, 8).replaceAll(' ', '();\n');
    return `${fresh(request, 3)}\n${fresh(request, 24)}`;
  }
  async function complete(request) {
    const last = request.turns.at(-1).content;
    asked.push(last);
    return { reply: { stop: 'end', content: [{ type: 'text', text: answer(request, last) }] } };
  }
  return { asked, models: { writer: { complete } } };
}
