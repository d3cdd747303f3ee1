"""Making one form of the widgets on a document's pages."""

from typing import Any

from pypdf import PdfWriter
from pypdf.generic import TextStringObject

from longlist.generator.render.file.objects import dictionary

FONT = "Entry"
RADIO = 1 << 15  # a flag of a field


def gather(writer: PdfWriter) -> None:
    """List the fields in the catalogue, with the boxes of each choice under one. Copying pages keeps neither."""
    fields: list[Any] = []
    groups: dict[str, Any] = {}
    form = dictionary(DA=TextStringObject(f"/{FONT} 0 Tf 0 g"))
    for page in writer.pages:
        for reference in page.get("/Annots", ()):
            widget = reference.get_object()
            widget.update(dictionary(P=page.indirect_reference))
            if widget["/FT"] == "/Tx":
                form.update(dictionary(DR=widget["/AP"]["/N"]["/Resources"]))
            if not widget["/Ff"] & RADIO:
                fields.append(reference)
                continue
            own = {key: widget.pop(f"/{key}") for key in ("T", "FT", "Ff", "V")}
            if own["T"] not in groups:
                groups[own["T"]] = writer._add_object(dictionary(Kids=[], **own))
                fields.append(groups[own["T"]])
            group = groups[own["T"]].get_object()
            group["/Kids"].append(reference)
            if own["V"] != "/Off":
                group.update(dictionary(V=own["V"]))
            widget.update(dictionary(Parent=groups[own["T"]]))
    if fields:
        form.update(dictionary(Fields=fields))
        writer.root_object.update(dictionary(AcroForm=writer._add_object(form)))
