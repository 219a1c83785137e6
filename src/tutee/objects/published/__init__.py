"""The learners of the talk by Seabra Lopes (2019), which the default is measured against.

Each has its method, and then what departs from the source:

- good: GOOD with 15 bins, nearest view. Each axis takes its sign from its own vote.
- good-color-size: GOOD with 5 bins, an RGB histogram and size, nearest view. Not in the talk.
- race: sets of spin images, over the category's own spread. Normals point away from the view's
  centre.
- bag-of-words, naive-bayes: 90 spin-image words; nearest view, or word counts of each category. The
  dictionary comes from generated shapes.
- lda, local-lda: 30 topics, shared or for each category; nearest view. Online variational Bayes
  with alpha 0.3 replaces Gibbs sampling with 1.
- svdd: a one-class ball for each category. On GOOD with 5 bins, not on image features.
- comp: a graph of regions of one colour, nearest graph; also for photos. The talk gives only the
  name, so the features and the matching are assumed.
- meta: a vote of GOOD, words, naive Bayes, colour and size, weighted by recent success. One
  weighted vote, not several combinations.
"""
