import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { InputError } from '../runtime/errors.js';
import { bundledArticles, fetchArticles, readArticles } from '../sim/sources/articles.js';
import { download } from '../sim/sources/download.js';
import { DEVELOPER_TOPICS } from '../souls/generate-topics.js';

const dir = mkdtempSync(join(tmpdir(), 'stoa-articles-'));
afterAll(() => rmSync(dir, { recursive: true }));

function read(content) {
  writeFileSync(
    join(dir, 'news'),
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return readArticles(join(dir, 'news'));
}

const url = 'https://example.com/a';
const ARTICLE = { title: 'Café Vec<T>', summary: 'Fast, "safe" & small.', url, tags: ['build tools', 'rust'] };
const HTML = '<p>Fast, <a href="/x">"safe"</a> &amp;</p><img src="x" alt="y"><script>z()</script><h2>small.</h2>';
const CELL = '"Fast, ""safe"" & small."';
const rss = (items) => `<?xml version="1.0"?>\n<rss version="2.0"><channel><title>N</title>${items}</channel></rss>`;
const RSS = rss(`<item><title>Caf&#233; Vec&lt;T&gt;</title><description><![CDATA[${HTML}]]></description>
  <link>${url}</link><category>Build Tools</category><category>rust</category></item>`);
const atom = (body) => `<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Café Vec&lt;T&gt;</title>${body}
  <link href="${url}"/><category term="build tools"/><category term="rust"/></entry></feed>`;
const declaring = (encoding, xml) => xml.replace('?>', ` encoding="${encoding}"?>`);
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const MEDIA = `<media:description>${escaped(ARTICLE.summary)}</media:description>`;
const titledIn = (encoding, bytes) =>
  Buffer.from(declaring(encoding, rss(`<item><title>${bytes}</title></item>`)), 'latin1');

describe('an article file', () => {
  test.each([
    ['RSS', RSS],
    ['RSS after a BOM and a blank line', `\ufeff\n${RSS}`],
    ['Atom', atom(`<summary type="html">${HTML.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</summary>`)],
    ['Atom with XHTML', atom('<content type="xhtml"><div><p>Fast, "safe" &amp;</p><p>small.</p></div></content>')],
    ['RSS in Latin-1', Buffer.from(declaring('ISO-8859-1', RSS.replace('&#233;', 'é')), 'latin1')],
    ['RSS in UTF-16', Buffer.from(`\ufeff${declaring('UTF-16', RSS)}`, 'utf16le')],
    ['RSS in big-endian UTF-16', Buffer.from(`\ufeff${RSS}`, 'utf16le').swap16()],
    ['RSS that says UTF-16 and is UTF-8', declaring('utf-16', RSS.replace('&#233;', 'é'))],
    ["YouTube's Atom", atom(`<media:group><media:content url="v"/>${MEDIA}</media:group>`)],
    ['Atom with a described video', atom(`<media:content url="v">${MEDIA}</media:content>`)],
    ['a podcast', atom(`<summary/><itunes:subtitle>${escaped(ARTICLE.summary)}</itunes:subtitle>`)],
    [
      "RSS that starts with a picture's title and caption",
      RSS.replace('<item>', '<item><media:title>Photo</media:title><media:description>A cup</media:description>'),
    ],
    ['JSON, twice over', [ARTICLE, ARTICLE]],
    ['JSON Feed', { version: '1.1', items: [{ ...ARTICLE, id: 7, summary: null, content_html: HTML }] }],
    ['CSV', `title,summary,url,tags\nCafé Vec<T>,${CELL},${url},"build tools, rust"\n`],
    [
      "a spreadsheet's CSV",
      `\ufeffsep=;\r\nNews;;;\r\n\r\nLink;Headline ;Description;Tags;\r\n${url};Cafe\u0301 Vec<T>;${CELL};Build tools|Rust;\r\n;;;\r\n`,
    ],
    ['tab-separated text', `title\tsummary\turl\ttags\nCafé Vec<T>\t${ARTICLE.summary}\t${url}\tbuild tools; rust`],
    [
      'CSV in a code fence',
      `\`\`\`csv\ntitle,text,url,tag,tag\nCafé Vec<T>, ${CELL},${url},build tools,rust\n\`\`\`\n`,
    ],
  ])('gives the same article and id as %s', (_, content) => {
    const [{ id }] = read([ARTICLE]);
    expect(read(content)).toEqual([{ id, ...ARTICLE }]);
  });

  test.each(['', ' \n', '[]', '{"items": []}', 'title,summary\n', rss('')])('is empty as %j', (content) => {
    expect(read(content)).toEqual([]);
  });

  test('keeps code that its HTML escapes', () => {
    const item = '<item><description><![CDATA[<code>Vec&lt;T&gt;</code> grows]]></description></item>';
    expect(read(rss(item))).toMatchObject([{ title: 'Vec<T> grows', summary: 'Vec<T> grows' }]);
  });

  test.each([
    ['windows-1252', '\x93Caf\xe9\x94 \x80', '“Café” €'],
    ['iso-8859-1', 'It\x92s', 'It’s'],
    ['windows-1251', '\xcc\xee\xf1\xf2', 'Мост'],
    ['GB2312', '\xd6\xd0\xce\xc4', '中文'],
    ['Shift_JIS', '\x93\xfa\x96\x7b', '日本'],
  ])('is read in %s if it declares that', (encoding, bytes, title) => {
    expect(read(titledIn(encoding, bytes))).toMatchObject([{ title }]);
  });

  test.each([
    ['It&#8217;s Q &amp; A', 'It’s Q & A'],
    ['&lt;p&gt;Write &amp;lt;&lt;/p&gt;', '<p>Write &lt;</p>'],
    ['&lt;div&gt; is not &lt;p&gt;', '<div> is not <p>'],
    ['Why &lt;b&gt;x&lt;/b&gt; and &lt;br&gt; live on', 'Why <b>x</b> and <br> live on'],
  ])('has its entities decoded once, so that text about HTML stays: %s', (html, summary) => {
    expect(read(rss(`<item><description>${escaped(html)}</description></item>`))).toMatchObject([{ summary }]);
  });

  test("takes no encoding from an article's own HTML", () => {
    const item = '<item><title>Café</title><description><![CDATA[<br><meta charset="koi8-r">]]></description></item>';
    expect(read(rss(item))).toMatchObject([{ title: 'Café' }]);
  });

  test('has its long fields cut, and its control characters and other schemes dropped', () => {
    const tags = Array.from({ length: 20 }, (_, index) => `${index}`);
    const [first, second] = read([
      { title: 't'.repeat(999), summary: '<div>s'.repeat(9999), tags },
      { title: '\u001b[31mRed\u001b[0m\u0007\nalert', url: 'javascript:alert(1)' },
    ]);
    expect([first.title.length, first.summary.length <= 1503, first.tags.length]).toEqual([203, true, 12]);
    expect(second).toEqual({ id: second.id, title: 'Red alert', summary: '', tags: [] });
    expect(first.id).not.toBe(second.id);
  });

  test.each([
    ['a feed that was cut off', RSS.slice(0, RSS.indexOf('</item>')), /news:\d.*ends before its tags are closed/],
    ['a bare ampersand', rss('\n<item><title>Q & A</title></item>'), /news:3: .*'&'/],
    ['a web page', '<!DOCTYPE html><html><br></html>', /a web page/],
    ['other XML', '<svg></svg>', /not an RSS or Atom feed/],
    ['an outside entity', '<!DOCTYPE rss [<!ENTITY x SYSTEM "other.txt">]><rss><channel>&x;</channel></rss>', /entit/i],
    ['broken JSON', '[{"title": "a",', /not valid JSON/],
    ['JSON with no list', { error: 'slow down' }, /no list of articles/],
    ['JSON of something else', [ARTICLE, null], /article 2 has no title or summary/],
    ['a title that is no text', [{ title: { en: 'a' } }], /article 1: "title" has the wrong type/],
    ['CSV with no header', 'a,b\nc,d', /no "title" column/],
    ['an unquoted comma', 'title,summary\na,b\nc,d,e', /news:3: this row has more cells/],
    ['an open quote', 'title,summary\na,"b\nc,d', /not valid CSV/],
    ['Latin-1', Buffer.from('title\nCafé', 'latin1'), /not UTF-8/],
    ['UTF-16', Buffer.from('title\na', 'utf16le'), /UTF-16/],
    ['Latin-1 that it does not declare', titledIn('UTF-8', 'Caf\xe9'), /not UTF-8/],
    ['an unknown encoding', titledIn('x-mill', 'Caf\xe9'), /not UTF-8/],
    ['bytes that its encoding lacks', titledIn('Shift_JIS', '\x93 '), /not Shift_JIS text/],
    ['too many articles', `title\n${'a\n'.repeat(5001)}`, /5,001 articles is over the limit/],
    ['too many bytes', Buffer.alloc(10_000_001), /bytes is over the limit/],
  ])('is refused by name for %s', (_, content, cause) => {
    const message = expect.stringMatching(cause);
    expect(() => read(content)).toThrow(expect.objectContaining({ name: 'InputError', message }));
    expect(() => read(content)).toThrow(join(dir, 'news'));
  });
});

test('the bundled articles have figures, example addresses and several for each topic of a generated soul', () => {
  const articles = readArticles(bundledArticles());
  const tags = articles.flatMap((article) => article.tags);
  expect(articles).toHaveLength(30);
  expect([...new Set(tags)].sort()).toEqual(DEVELOPER_TOPICS);
  for (const topic of DEVELOPER_TOPICS) expect(tags.filter((tag) => tag === topic).length).toBeGreaterThan(2);
  for (const article of articles) {
    expect(article.summary).toMatch(/\d/);
    expect(article.url).toMatch(/^https:\/\/news\.example\.(com|org|net)\//);
  }
});

describe('fetching a feed', () => {
  const routes = {
    '/feed': (response) => response.end(RSS),
    '/moved': (response) => response.writeHead(301, { location: '/feed' }).end(),
    '/loop': (response) => response.writeHead(302, { location: '/loop' }).end(),
    '/huge': (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(10_000_001))),
    '/cut': (response) => response.writeHead(200, { 'content-length': 99 }).write('<rss>', () => response.destroy()),
    '/stalled': (response) => response.write('<rss>'),
  };
  const server = createServer(({ url }, response) =>
    routes[url] ? routes[url](response) : response.writeHead(404).end(),
  );
  const at = (path) => `http://127.0.0.1:${server.address().port}${path}`;
  beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  afterAll(() => server.close().closeAllConnections());

  test('follows a redirect and saves the bytes', async () => {
    await fetchArticles(at('/moved'), join(dir, 'inputs', 'feed'));
    expect(readFileSync(join(dir, 'inputs', 'feed'), 'utf8')).toBe(RSS);
  });

  test.each([
    ['/gone?token=secret', /\/gone: the server answered 404/],
    ['/loop', /redirect/],
    ['/huge', /over the limit of 10,000,000 bytes/],
    ['/cut', /could not be fetched/],
  ])('saves nothing from %s, and says why', async (path, cause) => {
    const error = await fetchArticles(at(path), join(dir, 'unsaved')).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
    expect(existsSync(join(dir, 'unsaved'))).toBe(false);
  });

  test('gives up on a body that stalls', async () => {
    await expect(download(at('/stalled'), { bytes: 99, seconds: 0.1 })).rejects.toThrow(/did not arrive within/);
  });

  test('takes only http(s), with no password', async () => {
    for (const address of ['feed.xml', 'data:,title', at('/feed').replace('//', '//me:secret@')]) {
      await expect(fetchArticles(address, join(dir, 'unsaved'))).rejects.toThrow(/must start with http/);
    }
  });
});
