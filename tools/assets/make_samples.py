#!/usr/bin/env python3
"""Rebuild assets/samples. They are generated because editors would mend their bytes."""

from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "assets" / "samples"

TEA_PAGE = """<!doctype html><meta charset="utf-8">
<title>मसाला चाय · ₹\u00a0240</title>
<h1>असम की कड़क चाय, 500 g</h1>
<p>अदरक, इलायची और दालचीनी के साथ। क़ीमत ₹\u00a0240, डिलीवरी मुफ़्त।</p>
<p>Serve with crème caramel – or just a biscuit.</p>
"""

BAKERY_PAGE = """<!doctype html>
<html><head><title>Zoë’s Café</title></head>
<body>
<h1>“The best crème brûlée in town”</h1>
<p>Pain au chocolat – €2.40. Baked at 190 °C, never rushed…</p>
<p>© Zoë’s Café. Ask for today’s ‘surprise’ tart.</p>
</body></html>
"""

ORDERS = """order,customer,city,item,total,note
0412,José Muñoz,Málaga,Crème fraîche,€12.50,
0413,Zoë Müller,Köln,“Earl Grey” tea,€8.20,leave at the door
0414,आरव शर्मा,पुणे,मसाला चाय,₹240,
0415,Søren Åberg,Århus,Rye bread – sliced,€4.10,=call first
0416,Mei Tanaka,東京,抹茶,-5,refund
"""
TYPED_LATER = "0417,Rene\u0301e Roy,Lyon,Honey\u200b,€1\u00a0250,\n"


def misread_as_western(text: str) -> str:
    """As a browser would: the five bytes that Python's cp1252 rejects pass through."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


if __name__ == "__main__":
    (SAMPLES / "tea.html").write_bytes(TEA_PAGE.encode())
    (SAMPLES / "bakery.html").write_bytes(BAKERY_PAGE.encode("cp1252"))
    (SAMPLES / "orders.csv").write_bytes((misread_as_western(ORDERS) + TYPED_LATER).encode())
