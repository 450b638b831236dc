"""Whether two results that do not match state the same facts in another form.

`reading.py` pairs their columns and rows. Each other file knows one family of forms. Rulings, hints,
repairs and the search for counter-examples all ask here.
"""
