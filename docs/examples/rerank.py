"""Order research's passages with a cross-encoder. Needs: pip install sentence-transformers"""

import sys

from sentence_transformers import CrossEncoder

import reliableweb

# This model knows English only. On questions in other languages it makes the order much worse.
model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")


def rerank(query, texts):
    return model.predict([(query, text) for text in texts])


web = reliableweb.Client(rerank=rerank)

if __name__ == "__main__":
    print(web.research(sys.argv[1], max_chars=2000).to_prompt())
