import * as recipes from './plain-recipes.js';

let copies = 0;

/** @type {import('../types.js').Library['prepare']} */
export async function prepare({ op, params }, inputs) {
  if (op in recipes) return { ...Reflect.get(recipes, op)(inputs, params), read: (all) => all };
  // Each row gets its own copy of the loops, which the engine then compiles for that one dtype
  // and shape, as it would a loop written for the purpose.
  const loops = await import(`./plain-operators.js?copy=${copies++}`);
  return { run: loops[op](inputs, params), read: (result) => [result] };
}
