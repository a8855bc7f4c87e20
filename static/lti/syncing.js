// Show the outcome once the members have been updated.
setTimeout(() => location.reload(), 3000);
