// An application as React projects build it: an empty page, which asks for its text a while after it has started.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [article, setArticle] = useState(null);
  useEffect(() => {
    setTimeout(async () => setArticle(await (await fetch("/api/article")).json()), 400);
  }, []);
  if (!article) return <p>Loading…</p>;
  return (
    <article>
      <h1>{article.title}</h1>
      {article.paragraphs.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </article>
  );
}

createRoot(document.getElementById("root")).render(<App />);
