"""Whether two results that do not match state the same facts in another form.

`reading.py` combines the forms, and `pairing.py` pairs the columns. Most other files know one
family of forms. Rulings, hints, repairs and the search for counter-examples all ask here.
"""
