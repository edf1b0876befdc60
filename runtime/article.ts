/** A piece of news that agents write about. Every text is plain and on one line, and comes from outside: quote it. */
export interface Article {
  /** Made from the title, summary and address, so it does not depend on the file's format or order. */
  id: string;
  title: string;
  /** Empty where the source gives only a headline. */
  summary: string;
  url?: string;
  /** In lower case. */
  tags: string[];
}
