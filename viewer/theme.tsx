import { useState } from 'preact/hooks';

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');
const KEY = 'stoa-theme';
const { dataset } = document.documentElement;

/** A browser may refuse its storage to a file. The theme then lasts only as long as the page. */
function stored(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

stored((storage) => {
  const theme = storage.getItem(KEY);
  if (theme) dataset.theme = theme;
});

/** The page follows the system until this is pressed. */
export function ThemeButton() {
  const [isDark, setDark] = useState(dataset.theme ? dataset.theme === 'dark' : SYSTEM_DARK.matches);
  SYSTEM_DARK.onchange = ({ matches }) => dataset.theme ?? setDark(matches);
  const other = isDark ? 'light' : 'dark';
  const toggle = () => {
    dataset.theme = other;
    stored((storage) => storage.setItem(KEY, other));
    setDark(!isDark);
  };
  return (
    <button type="button" class="theme" onClick={toggle} aria-label={`Switch to the ${other} theme`}>
      {isDark ? 'Light' : 'Dark'}
    </button>
  );
}
