/** Four topics, three passages each, which the heat map shows as blocks. */
export const PASSAGES = [
  'Knead the dough, then leave it to rise overnight.',
  'A sourdough loaf needs only flour, water and salt.',
  'Bake in a very hot oven for a crisp crust.',
  'The rover found traces of an ancient lake on Mars.',
  'Jupiter’s moon Europa hides an ocean under its ice.',
  'A new telescope has spotted a distant rocky planet.',
  'Profile the program before you try to optimise it.',
  'Vector instructions speed up loops over arrays.',
  'A cache miss can stall the processor for a long time.',
  'Puppies learn fastest with treats and praise.',
  'A bored dog will chew the furniture.',
  'Cats scratch the sofa to mark their territory.',
];

export const QUERIES = [
  'is there life in space?',
  'why is my code slow?',
  'my pet is wrecking the house',
  'homemade bread',
];
