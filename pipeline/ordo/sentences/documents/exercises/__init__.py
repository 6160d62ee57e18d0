"""Lists and exam questions in text: their grammar, and the worksheets that Ordo makes."""
