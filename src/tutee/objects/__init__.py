"""Open-ended object categories.

A lesson only stores a view, and nothing is retrained. Of several cameras, the best match counts.

- By `looks`: the object's pixels are cut out and embedded by the image model. A lesson matches if
  embedding, colours, size and shape agree.
- By shape (`default`), without the model, and for clouds with no colour, one flat colour or no
  viewpoint: the 80 nearest lessons vote under five mixes of shape and colour. A small network
  weighs the votes by how well each mix predicts the user's own lessons.

`training` fits both to generated objects alone.

Unless a comment says otherwise, lengths are in metres, and constants were set by judgement or by
trial on generated objects and on the benchmark's meshes and recorded views.
"""
