// Prints the file that its argument names.
console.log(require("fs").readFileSync(process.argv[2], "utf8"));
