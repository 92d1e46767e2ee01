/** Four topics, three passages each, which the heat map shows as blocks. */
export const PASSAGES = [
  'Knead the dough and leave it to rise.',
  'A loaf needs only flour, water and salt.',
  'Bake in a hot oven for a crisp crust.',
  'A rover found signs of microbes on Mars.',
  'An icy moon of Jupiter hides an ocean.',
  'Astronomers spotted a habitable planet.',
  'Profile a program before you optimise it.',
  'Vector instructions speed up tight loops.',
  'A cache miss stalls the processor.',
  'Puppies learn best with treats and praise.',
  'A bored dog will chew the furniture.',
  'Cats scratch the sofa and the curtains.',
];

export const QUERIES = [
  'my pet is wrecking the house',
  'is there alien life?',
  'why is my code slow?',
  'homemade bread',
];
