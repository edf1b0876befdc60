import { describe, expect, test } from 'vitest';
import { firstRejection } from '../agents/gates/list.js';
import { partsOf } from '../features/regulars/pieces.js';
import { mentions } from '../features/regulars/plan.js';
import { groundedCharacter } from '../mining/character.js';
import { afterMention } from '../mining/material.js';
import { keywordsOf } from '../runtime/keywords.js';
import { SearchIndex } from '../runtime/search.js';
import { forum } from './support/forum.js';

const refuses = (gate, draft, visibleTitles = []) =>
  firstRejection([gate], draft, { visibleTitles, hasPublished: () => false }) !== undefined;

describe('a search', () => {
  const TITLES = [
    '镇上的图书馆周末不开门',
    '我家猫喜欢用Rust写的游戏',
    '新しいデータベースの設計について',
    '今日のニュースはおすしです',
    'ห้องสมุดปิดวันอาทิตย์',
    'แมวชอบกินปลา',
    'ຂ້ອຍມັກກິນເຂົ້າ',
    'ខ្ញុំចូលចិត្តអានសៀវភៅ',
    'ကျွန်တော်စာအုပ်ဖတ်တယ်',
  ];

  test.each([
    ['图书馆', 0],
    ['图书馆什么时候开门？', 0],
    ['猫', 1],
    ['rust', 1],
    ['Ｒｕｓｔ游戏', 1],
    ['データベース', 2],
    ['ﾃﾞｰﾀ', 2],
    ['設計の本', 2],
    ['すし', 3],
    ['ห้องสมุด', 4],
    ['ปลา', 5],
    ['ເຂົ້າ', 6],
    ['សៀវភៅ', 7],
    ['စာအုပ်', 8],
  ])('for %s finds its post and no other', (query, at) => {
    const f = forum();
    for (const title of TITLES) f.post('bob', title);
    expect(f.do('ann', 'search_posts', { query }).posts.map(({ title }) => title)).toEqual([TITLES[at]]);
  });

  test('of any list puts the fullest match first, then the newest, and sees what is added', () => {
    const notes = [
      { id: 'a', title: '图书馆', body: '' },
      { id: 'b', body: '旧图书' },
      { id: 'c', body: '公园' },
    ];
    const index = new SearchIndex(notes);
    const found = (...rest) => index.find('图书馆', ...rest).map(({ id }) => id);
    expect(found()).toEqual(['a', 'b']);
    notes.push({ id: 'd', body: '去图书馆' });
    expect([found(), found(({ id }) => id !== 'd', 1)]).toEqual([['d', 'a', 'b'], ['a']]);
  });
});

test.each([
  ['图书馆', ['图书', '书馆']],
  ['用Rust写的queue', ['rust', 'queue', '用', '写']],
  ['データの設計', ['データ', '設計']],
  ['Rustについて', ['rust']],
  ['すごーい', ['すごー', 'ごーい']],
  ['สมุดจด', ['สมุด', 'มุดจ', 'ดจด']],
  ['The café is not a 24h library', ['café', '24h', 'library']],
])('the keywords of %s are %j', (text, keywords) => {
  expect([...keywordsOf(text)]).toEqual(keywords);
});

describe('a gate', () => {
  test.each([
    ['图书馆周末延长开放', '图书馆周末将延长开放时间', true],
    ['我们为什么要读书', '我们为什么要跑步', false],
    ['図書館の開館時間について', '図書館の開館時間が変わる', true],
    ['データベースの設計について', 'データベースの移行について', false],
    ['ห้องสมุดปิดวันอาทิตย์', 'ทำไมห้องสมุดปิดทุกวันอาทิตย์', true],
    ['ทำไมฝนตก', 'ทำไมรถติด', false],
  ])('compares the title %s with %s', (title, other, refused) => {
    expect(refuses('repetitive-title', { title, body: '' }, [other])).toBe(refused);
  });

  test.each([
    [
      '因为缓存键漏掉一个变量所以服务器连续几周返回过期数据',
      '服务器连续几周返回过期数据。',
      '服务器重启前最好先备份日志。',
    ],
    [
      '設定を忘れたせいでキャッシュが古い値を返し続けた',
      'キャッシュが古い値を返したのです。',
      'キャッシュの期限を短くして監視も入れた。',
    ],
    ['เมื่อวานห้องสมุดปิดเพราะฝนตกหนักมาก', 'ห้องสมุดปิดเพราะฝนตก', 'ร้านกาแฟข้างห้องสมุดยังเปิดอยู่'],
  ])('tells a restatement of %s from an answer', (source, copy, answer) => {
    expect([copy, answer].map((body) => refuses('restatement', { body, source }))).toEqual([true, false]);
  });

  test.each([
    ['trivial-gist', { kind: 'gist', title: '用Go写FizzBuzz的方法', body: 'step();\n'.repeat(8) }],
    ['repetitive-title', { title: '今週のoverviewです', body: '' }],
    ['filler', { body: '真是great point啊' }],
  ])('%s finds its phrase with no space beside it', (gate, draft) => {
    expect(refuses(gate, draft)).toBe(true);
  });
});

describe('a regular', () => {
  const [title] = partsOf({ kind: 'post', category: 'fun', article: { title: 'News', summary: '' } }, {});
  const [line] = partsOf({ kind: 'comment', style: 'one-liner', to: { author: 'ada', text: '' } }, {});

  test.each([
    [title, '队列其实很难', true],
    [title, 'キューは思ったより難しい', true],
    [title, 'ห้องสมุดปิดวันอาทิตย์', true],
    [title, '难！', false],
    [title, '队列很难'.repeat(7), false],
    [title, 'One two three four five six seven eight 九', false],
    [line, '先量一下延迟，再决定要不要换队列。', true],
    [line, '队列很难'.repeat(9), false],
  ])('is held to its count of words (%#)', (part, text, passes) => {
    expect(part.fault(text) === undefined).toBe(passes);
  });

  test('is mentioned with no space after its name', () => {
    expect(['@ada你好', '@adam你好', '@ada-b'].map((text) => mentions(text, 'ada'))).toEqual([true, false, false]);
  });
});

describe('mining', () => {
  test('finds the subject in the middle of a phrase', () => {
    const found = [
      afterMention('我觉得小明说得对', '小明'),
      afterMention('问Ada吧', 'Ada'),
      afterMention('问Adam吧', 'Ada'),
    ];
    expect(found).toEqual([['说得对'], ['吧'], undefined]);
  });

  test('takes whole words that recur for interests', () => {
    const texts = ['我常去图书馆看报', '镇上图书馆太小', 'ห้องสมุดปิด', 'ชอบห้องสมุดนี้'];
    const atoms = texts.map((text) => ({ text, source_ref: 'a:1', ts: null }));
    expect(groundedCharacter('Ada', atoms).soul.interests.topics).toEqual(['图书馆', 'ห้องสมุด']);
  });
});
