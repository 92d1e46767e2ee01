module.exports = require('stridewise/ort');
